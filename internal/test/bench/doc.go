// Package bench measures tfwarden side by side with what it is compared to.
// Each benchmark reports ratios, which depend on the machine less than times do.
// Run them with `make bench`.
package bench
