# Everything in this module is called from Cython; see counting_sweep.pxd.
