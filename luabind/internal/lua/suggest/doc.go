// Package suggest finds the names that a misspelled one may have meant.
package suggest
