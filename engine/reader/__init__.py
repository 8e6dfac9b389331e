"""A typed line to facts and a question, driven by the packs' vocabulary. Every word is accounted for."""
