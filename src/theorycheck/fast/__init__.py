"""Numerical kernels for simulations. They know arrays, and nothing of terms or claims.

A shortcut draws from exactly the law that direct sampling has, and takes `direct=True` to do that.
"""
