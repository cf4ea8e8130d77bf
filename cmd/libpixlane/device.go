package main

// #include "pixlane.h"
// #include "process.h"
import "C"

import (
	"github.com/pixlane/pixlane"
)

type device struct {
	*pixlane.Device
	jobs *jobs
}

func (*device) kind() kind { return deviceKind }

func (d *device) Close() error {
	d.jobs.finish()
	return d.Device.Close()
}

func (d *device) properties() values {
	info, fallback := d.Info(), ""
	if info.Fallback != nil {
		fallback = info.Fallback.Error()
	}
	return values{"name": info.Name, "model": info.Model, "kernels": info.Kernels, "fallback": fallback}
}

func pxlGpuCount(count address) {
	n := result[C.int]("count", count)
	*n = 0
	*n = C.int(len(must(pixlane.Devices())))
}

func pxlGpuModel(index int, text address, length int) {
	gpus := must(pixlane.Devices())
	if index < 0 || index >= len(gpus) {
		fail(C.PXL_UNAVAILABLE, "there is no GPU %d: they are numbered from 0, and this machine has %d", index, len(gpus))
	}
	putText(text, length, gpus[index].Model)
}

func pxlDeviceOpen(name address, opts handle) (object, handle) {
	if C.process_guards_stacks() != 0 {
		fail(C.PXL_UNAVAILABLE, "this program runs with hardware-enforced stack protection (CET), under which Windows would end it while pixlane works; "+
			"in .NET, set <CETCompat>false</CETCompat> in the program's project; in C or C++, link with /CETCOMPAT:NO")
	}
	o := optionsFor(opts, "shared_context", "kernels", "threads")
	return &device{must(pixlane.Open(pixlane.Options{
		Device: getText("name", name), SharedContext: o.flag("shared_context"), Kernels: o.text("kernels"), Threads: o.whole("threads", 1, 4096),
	})), newJobs()}, 0
}

type pin struct {
	*pixlane.Pin
	jobs *jobs
}

func (*pin) kind() kind { return pinKind }

func (p *pin) Close() error {
	p.jobs.finish()
	return p.Pin.Close()
}

func pxlPin(h handle, memory address, length int) (object, handle) {
	d := get[*device]("device", h)
	if length < 1 {
		fail(C.PXL_INVALID, "the length is %d, so there is nothing to pin", length)
	}
	return &pin{must(d.Pin(vet("memory", memory, length, reading))), d.jobs}, h
}
