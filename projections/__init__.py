"""Read models: what one viewer knows, shaped into documents."""
