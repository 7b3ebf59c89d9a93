package omnigraph.cli.demo;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A WAV of the seven modes on the white keys, each played up and down in eight seconds. */
final class ModesRecording {
    private static final int[] SEMITONES_ABOVE_C = {0, 2, 4, 5, 7, 9, 11};
    private static final int[] DEGREES = {0, 1, 2, 3, 4, 5, 6, 7, 7, 6, 5, 4, 3, 2, 1, 0};
    private static final double MIDDLE_C_HERTZ = 261.63;

    private static final int SAMPLES_PER_SECOND = 44_100;
    private static final int SAMPLES_PER_NOTE = SAMPLES_PER_SECOND / 2;
    private static final int HEADER_BYTES = 44;

    private ModesRecording() {}

    static byte[] wav() {
        int dataBytes = SEMITONES_ABOVE_C.length * DEGREES.length * SAMPLES_PER_NOTE * Short.BYTES;
        var wav = ByteBuffer.allocate(HEADER_BYTES + dataBytes).order(ByteOrder.LITTLE_ENDIAN);
        putHeader(wav, dataBytes);
        for (int mode = 0; mode < SEMITONES_ABOVE_C.length; mode++) {
            for (int degree : DEGREES) {
                putNote(wav, mode + degree);
            }
        }
        return wav.array();
    }

    private static void putHeader(ByteBuffer wav, int dataBytes) {
        int formatBytes = 16;
        short pcm = 1, channels = 1;
        wav.put("RIFF".getBytes(US_ASCII)).putInt(HEADER_BYTES - 8 + dataBytes);
        wav.put("WAVEfmt ".getBytes(US_ASCII)).putInt(formatBytes);
        wav.putShort(pcm).putShort(channels);
        wav.putInt(SAMPLES_PER_SECOND).putInt(SAMPLES_PER_SECOND * Short.BYTES);
        wav.putShort((short) Short.BYTES).putShort((short) Short.SIZE);
        wav.put("data".getBytes(US_ASCII)).putInt(dataBytes);
    }

    /** A sine that swells and dies away, since a sudden start or end would click. */
    private static void putNote(ByteBuffer wav, int whiteKey) {
        int octave = whiteKey / SEMITONES_ABOVE_C.length;
        int semitones = 12 * octave + SEMITONES_ABOVE_C[whiteKey % SEMITONES_ABOVE_C.length];
        double radiansPerSample = Math.TAU * MIDDLE_C_HERTZ * Math.pow(2, semitones / 12.0) / SAMPLES_PER_SECOND;
        for (int sample = 0; sample < SAMPLES_PER_NOTE; sample++) {
            double progress = (double) sample / SAMPLES_PER_NOTE;
            double loudness = 0.4 * Math.min(1, 50 * progress) * (1 - progress);
            wav.putShort((short) (Short.MAX_VALUE * loudness * Math.sin(radiansPerSample * sample)));
        }
    }
}
