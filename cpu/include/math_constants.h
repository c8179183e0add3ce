/* Nothing shows which constants MUSA has here, so the model has none. --polyfill supplies CUDA's.
 */
