# Everything in this module is called from Cython; see names.pxd.
