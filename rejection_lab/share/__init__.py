"""Getting a link to other people: the addresses of this server, and QR codes."""
