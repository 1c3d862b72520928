// Package e2e tests the built binary and the repository as a whole.
package e2e
