"""The compiled core of zjh. Import `zjh` instead: nothing in here is public."""
