import jax
from hypothesis import settings

from chemextract import runtime

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("quick")
jax.config.update("jax_numpy_rank_promotion", "raise")
runtime.keep_compilations()
