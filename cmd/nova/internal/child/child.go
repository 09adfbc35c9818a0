// Package child ties the life of another project's program to nova's.
package child
