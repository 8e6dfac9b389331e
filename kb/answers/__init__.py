"""From a reading or a result to a reply."""
