package job

import (
	"strconv"

	"github.com/pixlane/pixlane/camera"
	"github.com/pixlane/pixlane/internal/declare"
)

const maxQueue = 1000

func (j *Job) readCamera(n *node) error {
	if n.absent() {
		return nil
	}
	if err := n.allow("camera", []string{"features", "queue", "password"}); err != nil {
		return err
	}
	if given := n.get("queue"); given != nil {
		text, _ := given.text()
		if j.Camera.Queue, _ = strconv.Atoi(text); text == "newest" {
			j.Camera.Queue = 1
		}
		if j.Camera.Queue < 1 || j.Camera.Queue > maxQueue {
			return given.errorf("queue must be newest, or a number of frames from 1 to %d", maxQueue)
		}
	}
	if given := n.get("password"); given != nil {
		var ok bool
		if j.Camera.Password, ok = given.text(); !ok {
			return given.errorf("write the password between single quotes")
		}
	}
	features := n.get("features")
	if features.absent() {
		return nil
	}
	if _, list := features.value.([]*node); list { // in which a name can come again
		return n.each("features", j.addFeatures)
	}
	return j.addFeatures(features)
}

func (j *Job) addFeatures(n *node) error {
	members, ok := n.value.([]member)
	if !ok {
		return n.errorf("write each feature with its value, as in ExposureTime: 2000")
	}
	for _, m := range members {
		value, ok := m.text()
		if !ok {
			return m.errorf("%s needs one value", m.key)
		}
		j.Camera.Settings = append(j.Camera.Settings, camera.Setting{Name: m.key, Value: value})
	}
	return nil
}

// text returns a single value as it was spelt, so that On stays On.
func (n *node) text() (string, bool) {
	if word, ok := n.value.(declare.Word); ok {
		return string(word), word != blank
	}
	text, ok := n.value.(string)
	return text, ok
}

func cameraSchema() object {
	features := object{"type": "object", "additionalProperties": object{"type": []string{"string", "number", "boolean"}}}
	return object{
		"description": "how to use an input that is a camera", "type": "object", "additionalProperties": false,
		"properties": object{
			"features": object{"description": "set in this order; in a list, a name can come again", "anyOf": []object{features, {"type": "array", "items": features}}},
			"queue": object{
				"description": "the most frames that wait for a slow pipeline", "default": 8,
				"anyOf": []object{{"const": "newest"}, {"type": "integer", "minimum": 1, "maximum": maxQueue}},
			},
			"password": object{"description": "for an rtsp:// address that has a user but no password", "type": "string"},
		},
	}
}
