"""The command line, the prompt, rendering, and what the user saves."""
