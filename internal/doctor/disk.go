package doctor

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"syscall"

	"github.com/dustin/go-humanize"
	"github.com/shirou/gopsutil/v4/disk"
)

const (
	// scantBytes would not hold the copy of the database that an upgrade or a backup makes.
	scantBytes = 200 << 20
	probeBytes = 64 << 10

	freeSpace = "Free some space there, or give it a larger disk (in a cluster, spec.cluster.storage.size)."
)

// CheckDisk writes, syncs and removes a file in the data directory, and looks at the room left.
func CheckDisk(ctx context.Context, dir string) *Check {
	about := Storage.Whole()
	switch err := writeProbe(dir); {
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		return about.Failed("The disk that holds %s is full, so nothing is saved and sensitive actions are refused.", dir).Remedy(freeSpace)
	case errors.Is(err, syscall.EROFS):
		return about.Failed("The disk that holds %s is read-only.", dir).Remedy("Look in dmesg for its errors; repair or replace it, and mount it for writing.")
	case errors.Is(err, fs.ErrPermission):
		return about.Failed("This user may not write to %s.", dir).Remedy("Give the directory to the user that runs Nova, with chown, and run the doctor as that user.")
	case err != nil:
		return about.Failed("Nothing can be written (%v).", err).Remedy("Check that the disk is mounted, and look in dmesg for its errors.")
	}
	usage, err := disk.UsageWithContext(ctx, dir)
	switch {
	case err != nil:
		return about.Unchecked("%s takes writes, but its free space cannot be read (%v).", dir, err)
	case usage.Free < scantBytes:
		return about.Warning("%s has only %s free.", dir, humanize.IBytes(usage.Free)).Remedy(freeSpace)
	default:
		return about.Passed("%s takes writes, and has %s free.", dir, humanize.IBytes(usage.Free))
	}
}

func writeProbe(dir string) error {
	file, err := os.CreateTemp(dir, ".doctor-")
	if err != nil {
		return err
	}
	// Removed at once, it cannot be left behind.
	removeErr := os.Remove(file.Name())
	_, err = file.Write(make([]byte, probeBytes))
	return errors.Join(err, file.Sync(), file.Close(), removeErr)
}
