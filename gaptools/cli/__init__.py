"""One thin file a command, and the options and streams that they share."""
