package clips

// Positions are in 256ths of a pixel.
const one = 256

// blotches is smooth noise from -128 to 127, with features of 2^scale pixels.
func blotches(x, y, scale, seed int) int {
	column, row, fx, fy := x>>scale>>8, y>>scale>>8, x>>scale&255, y>>scale&255
	along := func(row int) int { return hash(column, row, seed)&255*(one-fx) + hash(column+1, row, seed)&255*fx }
	return (along(row)*(one-fy)+along(row+1)*fy)>>16 - 128
}

// ground has shading, detail at several scales, and patches with sharp outlines.
func ground(x, y, seed int) [3]int {
	shape := blotches(x, y, 7, seed) + blotches(x, y, 4, seed+1)/4
	patch := min(max(8*shape, -24), 24)
	detail := blotches(x, y, 3, seed+2)/3 + blotches(x, y, 1, seed+3)/4
	light, tint := 120+shape/3+patch+detail*(patch+32)/64, blotches(x, y, 8, seed+4)/4
	return [3]int{light + tint + patch/2, light, light - tint - patch}
}

// Camera is a textured scene with a sensor's noise. The view pans, shakes and zooms by fractions of a pixel, and round
// parts cross it at their own speeds, turning as they go.
func Camera(n, width, height int) func(x, y int) [3]int {
	type part struct{ x, y, radius, turn int }
	var parts [7]part
	for i := range parts {
		parts[i] = part{
			x:      hash(i, 0, 10)%width*one + n*(hash(i, 0, 11)%(24*one)-12*one),
			y:      hash(i, 0, 12)%height*one + n*(hash(i, 0, 13)%(10*one)-5*one),
			radius: (height/16 + hash(i, 0, 14)%(height/10+1)) * one,
			turn:   n * (i - 3),
		}
	}
	panX, panY := n*430+hash(n, 0, 15)%one, n*150+hash(n, 0, 16)%one
	return func(x, y int) [3]int {
		u, v, seed := x*one+panX-(x-width/2)*n/8, y*one+panY-(y-height/2)*n/8, 20
		for i, p := range parts {
			if dx, dy := x*one-p.x, y*one-p.y; dx*dx+dy*dy < p.radius*p.radius {
				u, v, seed = dx+dy*p.turn/512, dy-dx*p.turn/512, 30+10*i
			}
		}
		color, grain := ground(u, v, seed), hash(x, y, n)
		for c := range color {
			color[c] += grain>>(8*c)&3 + grain>>(8*c+2)&3 + grain>>(8*c+4)&3 - 4
		}
		return color
	}
}
