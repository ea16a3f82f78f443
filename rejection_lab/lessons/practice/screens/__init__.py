"""What the page shows: a question, a result, handed-in work, a class's marks, or paper."""
