"""What a seat sees, as sentences, neutral shapes and JSON fields. Every front end draws from these."""
