"""`make bench-check`: is the working tree slower than a commit?"""
