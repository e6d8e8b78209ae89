"""Layer 2: what an answer may rest on."""
