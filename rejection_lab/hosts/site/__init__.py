"""The app as plain files: the same pages as HTML, and the same Python in a web worker."""
