package rewrite

import "sync"

// A memo remembers results, and forgets those that have long gone unused. The zero memo is ready.
type memo[K comparable, V any] struct {
	mu            sync.Mutex
	recent, older map[K]sized[V]
	recentBytes   int
}

type sized[V any] struct {
	value V
	bytes int
}

// get returns the result for a key, which together take about so many bytes.
func (m *memo[K, V]) get(key K, bytes int, compute func() V) V {
	result, found := m.load(key)
	if !found {
		result = compute()
		m.store(key, bytes, result)
	}
	return result
}

func (m *memo[K, V]) load(key K) (result V, found bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	entry, found := m.recent[key]
	if !found {
		if entry, found = m.older[key]; found {
			m.add(key, entry)
		}
	}
	return entry.value, found
}

func (m *memo[K, V]) store(key K, bytes int, result V) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.add(key, sized[V]{result, bytes})
}

func (m *memo[K, V]) add(key K, entry sized[V]) {
	const generationBytes, perEntry = 8 << 20, 128
	if m.recent == nil || m.recentBytes > generationBytes {
		m.older, m.recent, m.recentBytes = m.recent, map[K]sized[V]{}, 0
	}
	m.recent[key] = entry
	m.recentBytes += entry.bytes + perEntry
}
