package world

import "slices"

// keep returns the items of a list for which f is true, in the list's own storage.
func keep[T any](list []T, f func(T) bool) []T {
	kept := list[:0]
	for _, item := range list {
		if f(item) {
			kept = append(kept, item)
		}
	}
	clear(list[len(kept):])
	return kept
}

// without takes an item from a list whose order does not matter. It is quickest
// for the last, so empty a list backward.
func without[T comparable](list []T, gone T) []T {
	for i, item := range slices.Backward(list) {
		if last := len(list) - 1; item == gone {
			list[i] = list[last]
			return shortened(list, last)
		}
	}
	return list
}

func removeFrom[K, T comparable](index map[K][]T, key K, gone T) {
	if index[key] = without(index[key], gone); len(index[key]) == 0 {
		delete(index, key)
	}
}

func shortened[T any](list []T, length int) []T {
	clear(list[length:])
	return list[:length]
}

func emptied[T any](list []T) []T { return shortened(list, 0) }
