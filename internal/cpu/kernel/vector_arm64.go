package kernel

// neon is the variant that runs the kernels of package vec as NEON, which every arm64 has. Those here stay portable.
type neon struct{ portable }

func (neon) Name() string { return "neon" }

func vectorSets() []Set { return []Set{neon{}} }
