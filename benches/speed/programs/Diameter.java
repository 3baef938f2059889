import java.io.*;
import java.util.*;

/** The diameter of a tree, by two breadth-first searches. */
public class Diameter {
    static List<List<Integer>> neighbours = new ArrayList<>();

    /** The vertex that is furthest from the start, and its distance. */
    static int[] furthest(int start) {
        int[] distance = new int[neighbours.size()];
        Arrays.fill(distance, -1);
        distance[start] = 0;
        Deque<Integer> queue = new ArrayDeque<>();
        int last = start;
        for (queue.add(start); !queue.isEmpty(); ) {
            last = queue.poll();
            for (int next : neighbours.get(last)) {
                if (distance[next] < 0) {
                    distance[next] = distance[last] + 1;
                    queue.add(next);
                }
            }
        }
        return new int[] {last, distance[last]};
    }

    public static void main(String[] args) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        int n = Integer.parseInt(input.readLine().trim());
        for (int vertex = 0; vertex <= n; vertex++) neighbours.add(new ArrayList<>());
        for (int edge = 1; edge < n; edge++) {
            StringTokenizer ends = new StringTokenizer(input.readLine());
            int u = Integer.parseInt(ends.nextToken()), v = Integer.parseInt(ends.nextToken());
            neighbours.get(u).add(v);
            neighbours.get(v).add(u);
        }
        System.out.println(furthest(furthest(1)[0])[1]);
    }
}
