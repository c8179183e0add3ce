// From musaport: undoes enter.h.
}
// The hidden names:
