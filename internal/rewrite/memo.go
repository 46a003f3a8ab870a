package rewrite

import "sync"

// A memo remembers results, and forgets them all when their inputs have grown large. The zero memo is ready.
type memo[K comparable, V any] struct {
	mu      sync.RWMutex
	results map[K]V
	bytes   int
}

// get returns the result for a key, which stands for so many bytes of input.
func (m *memo[K, V]) get(key K, bytes int, compute func() V) V {
	const maxBytes, perEntry = 4 << 20, 64
	m.mu.RLock()
	result, found := m.results[key]
	m.mu.RUnlock()
	if found {
		return result
	}
	result = compute()
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.results == nil || m.bytes > maxBytes {
		m.results, m.bytes = map[K]V{}, 0
	}
	m.results[key] = result
	m.bytes += bytes + perEntry
	return result
}
