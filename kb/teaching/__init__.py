"""For newcomers: plain retellings, a glossary, lessons, a quiz and the sheet for the screen."""
