# Everything in this module is called from Cython; see equity_spot.pxd.
