"""What we break, and when."""
