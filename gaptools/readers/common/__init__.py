"""Code that several input formats share."""
