"""Files of deals: what a file is, reading it in chunks, and writing the results."""

from zjh.files.chunks import DealChunk, read_deals
from zjh.files.reader import BadDeal

__all__ = ["BadDeal", "DealChunk", "read_deals"]
