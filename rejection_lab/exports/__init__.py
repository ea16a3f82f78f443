"""Things to take home from the Lab. Each is built from a link's settings alone."""
