# Everything in this module is called from Cython; see separators.pxd.
