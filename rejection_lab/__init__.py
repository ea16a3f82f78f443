"""The web front end of Rejection Lab."""
