"""The rule packs, their loader, and the object that joins engine and corpus into a reply."""
