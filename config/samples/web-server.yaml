# Finds the cheapest settings (traffic plus cache memory) for a compressing web server
# that keep its 95th-percentile latency under 10 ms. Each trial starts the server on
# loopback and sends it 300 requests in about 1.5 s; the results are real, and so noisy.
# It needs Python, standard library only: a POSIX shell has no sockets and no fine clock.
apiVersion: infill.dev/v1alpha1
kind: Study
metadata:
  name: web-server
spec:
  parameters:
  - {name: threads, type: Integer, min: 1, max: 8}
  - {name: cached_pages, type: Integer, min: 1, max: 64, scale: Log}
  - {name: codec, type: Choice, values: [gzip, bzip2]}
  - {name: level, type: Integer, min: 1, max: 9, when: {codec: [gzip]}}
  objectives:
  - {metric: cost, direction: Minimize}
  constraints:
  - {metric: p95_ms, max: 10}
  budget: {trials: 30}
  trialTimeout: 1m
  jobTemplate:
    spec:
      template:
        spec:
          containers:
          - name: load-test
            image: python:3
            command:
            - python3
            - -c
            - |
              import bz2, functools, gzip, http.client, http.server, json, os, random, statistics, threading, time
              from concurrent.futures import ThreadPoolExecutor

              PAGES, REQUESTS, PER_SECOND = 64, 300, 200
              MEMORY_PRICE = 0.01  # a kB kept in the cache costs as much as this many kB in every response
              settings = json.loads(os.environ["INFILL_PARAMETERS"])
              rng = random.Random(os.environ["INFILL_SEED"])
              orders = [{"id": i, "item": f"part-{i * i % 97}", "paid": i % 3 == 0} for i in range(2000)]
              pages = [json.dumps(rng.sample(orders, 1000)).encode() for _ in range(PAGES)]

              @functools.lru_cache(settings["cached_pages"])
              def compressed(page: int) -> bytes:
                  if settings["codec"] == "gzip":
                      return gzip.compress(pages[page], settings["level"])
                  return bz2.compress(pages[page])

              class Handler(http.server.BaseHTTPRequestHandler):
                  def do_GET(self) -> None:
                      self.send_response_only(200)
                      self.end_headers()
                      self.wfile.write(compressed(int(self.path[1:])))

              class Server(http.server.HTTPServer):
                  request_queue_size = 128

              server = Server(("127.0.0.1", 0), Handler)
              for _ in range(settings["threads"]):
                  threading.Thread(target=server.serve_forever, daemon=True).start()
              for page in reversed(range(settings["cached_pages"])):
                  compressed(page)

              def fetch(page: int, due: float) -> tuple[float, float]:
                  """Returns the kB received, and the ms since the request was due, queueing included."""
                  connection = http.client.HTTPConnection("127.0.0.1", server.server_port, timeout=10)
                  connection.request("GET", f"/{page}")
                  return len(connection.getresponse().read()) / 1000, (time.monotonic() - due) * 1000

              # Requests arrive at random whether or not the server keeps up, for pages popular by Zipf's law.
              due, calls = time.monotonic(), []
              with ThreadPoolExecutor(32) as clients:
                  for page in rng.choices(range(PAGES), [1 / (rank + 1) for rank in range(PAGES)], k=REQUESTS):
                      due += rng.expovariate(PER_SECOND)
                      time.sleep(max(0, due - time.monotonic()))
                      calls.append(clients.submit(fetch, page, due))
              sizes, latencies = zip(*(call.result() for call in calls))
              cost = statistics.fmean(sizes) * (1 + MEMORY_PRICE * settings["cached_pages"])
              print(f"cost={cost:.3f} p95_ms={statistics.quantiles(latencies, n=20)[-1]:.2f}")
