"""Layer 2: propose replies to a query, weigh them, and choose one or none. No chat model takes part."""
