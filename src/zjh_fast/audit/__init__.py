"""The compiled steps of the audit: it numbers names, and counts what each was dealt."""
