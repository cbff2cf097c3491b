# It has only C functions, which `situation.pxd` declares.
