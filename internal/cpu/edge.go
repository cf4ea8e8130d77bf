package cpu

// extended returns the bytes from start to end of a row whose first and last pixels, of the given size, repeat for ever.
// At least one of them is in the row. Unless all are, they are put together in buffer.
func extended(buffer, row []byte, start, end, size int) []byte {
	if start >= 0 && end <= len(row) {
		return row[start:end]
	}
	buffer = buffer[:end-start]
	left := max(-start, 0)
	right := left + copy(buffer[left:], row[max(start, 0):])
	repeatPixel(buffer[:left], row[:size], (size-left%size)%size)
	repeatPixel(buffer[right:], row[len(row)-size:], 0)
	return buffer
}

// repeatPixel fills dst with a pixel, starting at one of its bytes.
func repeatPixel(dst, pixel []byte, first int) {
	n := copy(dst, pixel[first:])
	for n += copy(dst[n:], pixel[:first]); n < len(dst); {
		n += copy(dst[n:], dst[:n])
	}
}
