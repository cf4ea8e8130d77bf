// Package pixlane is a real-time frame pipeline. A frame goes to the GPU once, and stays there while it is corrected,
// measured and searched. Without an NVIDIA GPU the same calls give the same results on the CPU.
//
// [Open] a [Device], put pixels in a [Frame], and call the stages: [FlatField.Correct], [Balance], [Frame.Stats] and
// [Pattern.Find]. A [Pipeline] runs a list of steps over a [Source] of frames, with transfers and work overlapped.
// Package op has the operations for a [Step], package job reads them from a file, and a program can write its own [Operation].
//
// The rules are the same throughout:
//   - A call is complete when it returns, takes its destination first, and may work in place.
//   - The zero value of an options struct gives the defaults.
//   - Everything may be used from any goroutine. As with a slice, pixels must not be read while they are written.
//   - Close may be called at any moment, and more than once. Later calls fail with [ErrClosed]; those in flight go on,
//     and the last of them frees the memory. Closing a device closes all that was made on it.
//
// For integer frames every device gives identical pixels, sums, scores and matches, except that the poses of a [Pyramid]
// search agree only to a small fraction of a pixel.
package pixlane
