"""Reading what people send: tolerant of how it was saved, strict about what it means."""
