/** Spends its time in one method. */
public class Hot {
    static int scramble(int[] seeds, String unused) {
        int value = seeds[0];
        for (int i = 0; i < 1000000; i++) value = value * 31 + (i ^ value >> 3);
        return value;
    }

    public static void main(String[] arguments) {
        int[] seeds = {1};
        for (int round = 0; round < 400; round++) seeds[0] = scramble(seeds, "");
        System.out.println(ProcessHandle.current().pid() + " " + seeds[0]);
    }
}
