//! Runs chunks of work on many threads and delivers their results in order.
//!
//! No thread coordinates. Each takes the next chunk for itself, and whichever finishes the oldest
//! chunk delivers it, along with any finished ones behind it.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::placement::ParentCore;

/// The chunks that the calling thread does alone, so that a small job starts no threads. A stage that
/// needs steady cuts may also count on its first batch being processed first.
const SOLO_CHUNKS: u64 = 2;

/// Waits until every earlier chunk is delivered, and tells whether the job is still running.
pub(crate) type Wait<'a> = dyn Fn() -> bool + 'a;

/// Delivers a result so far, to bound memory, and tells whether the job is still running.
pub(crate) type Flush<'a, R> = dyn Fn(&mut R) -> bool + 'a;

type Next<'a, W, C, E> = dyn FnMut(&mut W, &Wait<'_>) -> Result<Option<C>, E> + Send + 'a;
type Work<'a, W, C, R> = dyn Fn(&mut W, C, &mut R, &Flush<'_, R>) + Sync + 'a;
type Deliver<'a, R, E> = dyn FnMut(&mut R) -> Result<(), E> + Send + 'a;

/// How to do the work. `W` is a thread's own state, `C` a chunk and `R` a reusable result.
pub(crate) struct Pipeline<'a, W, C, R, E> {
    /// `None` for one on each core.
    pub(crate) threads: Option<NonZero<usize>>,
    pub(crate) new_worker: &'a (dyn Fn() -> W + Sync),
    pub(crate) new_result: &'a (dyn Fn() -> R + Sync),
    /// Takes the next chunk. It must [`Wait`] before it blocks for input.
    pub(crate) next: &'a mut Next<'a, W, C, E>,
    /// Fills an empty result.
    pub(crate) work: &'a Work<'a, W, C, R>,
    /// Consumes a result and leaves it empty.
    pub(crate) deliver: &'a mut Deliver<'a, R, E>,
}

impl<W, C, R: Send, E: Send> Pipeline<'_, W, C, R, E> {
    /// Returns the first error in the order of the chunks.
    pub(crate) fn run(self) -> Result<(), E> {
        self.run_with_head_start(SOLO_CHUNKS)
    }

    /// For a job that is known to be long, and that does not count on any chunk being first.
    pub(crate) fn run_at_once(self) -> Result<(), E> {
        self.run_with_head_start(0)
    }

    fn run_with_head_start(self, solo_chunks: u64) -> Result<(), E> {
        let Self { threads, new_worker, new_result, next, work, deliver } = self;
        let queue = Queue::new(deliver);
        let supply = Mutex::new((Some(next), 0_u64));
        let take = |worker: &mut W, window: u64| {
            let (next, ticket) = &mut *lock(&supply);
            queue.wait_for((*ticket + 1).saturating_sub(window)).then_some(())?;
            let taken = next.as_mut()?(worker, &|| queue.wait_for(*ticket));
            let chunk = taken.map_err(|error| queue.fail_at(*ticket, error)).ok().flatten();
            if chunk.is_none() {
                *next = None;
            }
            *ticket += 1;
            Some((*ticket - 1, chunk?))
        };
        let serve = |worker: &mut W, chunks: u64, threads: usize| {
            let (_alarm, mut result) = (Alarm(&queue), new_result());
            (0..chunks).try_for_each(|_| {
                let (ticket, chunk) = take(worker, 2 * threads as u64)?;
                work(worker, chunk, &mut result, &|result| queue.wait_for(ticket) && queue.deliver(result));
                queue.finish(ticket, &mut result, new_result);
                Some(())
            })
        };

        let mut worker = new_worker();
        if serve(&mut worker, solo_chunks, 1).is_some() {
            let threads = thread_count(threads);
            // If the system has no threads to spare, the result is the same without them.
            let helpers =
                (threads > 1).then(|| rayon::ThreadPoolBuilder::new().num_threads(threads - 1).build());
            match helpers {
                Some(Ok(pool)) => pool.in_place_scope(|scope| {
                    let (parent, serve) = (ParentCore::of_this_thread(), &serve);
                    scope.spawn_broadcast(move |_, _| {
                        parent.leave();
                        serve(&mut new_worker(), u64::MAX, threads);
                    });
                    // A thread that waits for this core has to run before it can leave.
                    std::thread::yield_now();
                    serve(&mut worker, u64::MAX, threads);
                }),
                _ => _ = serve(&mut worker, u64::MAX, 1),
            }
        }
        lock(&queue.state).error.take().map_or(Ok(()), Err)
    }
}

/// See [`Pipeline::threads`].
pub(super) fn thread_count(threads: Option<NonZero<usize>>) -> usize {
    threads.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZero::get)
}

/// A panic stops the job and is passed on, so a poisoned lock needs no handling of its own.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Results on their way to being delivered.
struct Queue<'a, R, E> {
    state: Mutex<State<R, E>>,
    advanced: Condvar,
    /// Only the thread with the oldest result takes this.
    deliver: Mutex<&'a mut Deliver<'a, R, E>>,
}

struct State<R, E> {
    /// The chunks delivered.
    head: u64,
    waiting: BTreeMap<u64, R>,
    spare: Vec<R>,
    is_stopped: bool,
    error: Option<E>,
}

impl<'a, R, E> Queue<'a, R, E> {
    fn new(deliver: &'a mut Deliver<'a, R, E>) -> Self {
        let state =
            State { head: 0, waiting: BTreeMap::new(), spare: Vec::new(), is_stopped: false, error: None };
        Self { state: Mutex::new(state), advanced: Condvar::new(), deliver: Mutex::new(deliver) }
    }

    /// Waits until `chunks` are delivered. Returns false if the job stops instead.
    fn wait_for(&self, chunks: u64) -> bool {
        let state =
            self.advanced.wait_while(lock(&self.state), |state| state.head < chunks && !state.is_stopped);
        state.is_ok_and(|state| !state.is_stopped)
    }

    fn stop(&self, error: Option<E>) {
        let mut state = lock(&self.state);
        if !state.is_stopped {
            (state.is_stopped, state.error) = (true, error);
        }
        self.advanced.notify_all();
    }

    fn fail_at(&self, ticket: u64, error: E) {
        self.wait_for(ticket);
        self.stop(Some(error));
    }

    fn deliver(&self, result: &mut R) -> bool {
        lock(&self.deliver)(result).map_err(|error| self.stop(Some(error))).is_ok()
    }

    /// Hands in a chunk's result, and leaves an empty one in its place.
    fn finish(&self, ticket: u64, result: &mut R, new_result: impl FnOnce() -> R) {
        let mut state = lock(&self.state);
        if ticket != state.head {
            let empty = state.spare.pop().unwrap_or_else(new_result);
            state.waiting.insert(ticket, std::mem::replace(result, empty));
            return;
        }
        while !state.is_stopped {
            drop(state);
            self.deliver(result);
            state = lock(&self.state);
            state.head += 1;
            self.advanced.notify_all();
            let head = state.head;
            let Some(next) = state.waiting.remove(&head) else { return };
            state.spare.push(std::mem::replace(result, next));
        }
    }
}

/// Stops the job if its thread panics, so that no other thread waits for it forever.
struct Alarm<'q, 'a, R, E>(&'q Queue<'a, R, E>);

impl<R, E> Drop for Alarm<'_, '_, R, E> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.stop(None);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Runs 1,000 chunks of uneven cost, each giving its number twice, with one delivery in between.
    fn run(
        threads: usize,
        bad_input: u32,
        bad_output: u32,
        panic_at: u32,
    ) -> (Vec<u32>, Result<(), &'static str>) {
        let (mut chunks, mut delivered) = (0..1000, Vec::new());
        let result = Pipeline {
            threads: NonZero::new(threads),
            new_worker: &|| (),
            new_result: &Vec::new,
            next: &mut |(), _| match chunks.next() {
                Some(chunk) if chunk == bad_input => Err("input"),
                chunk => Ok(chunk),
            },
            work: &|(), chunk, result, flush| {
                assert_ne!(chunk, panic_at, "planned");
                (0..chunk * 7 % 5).for_each(|_| std::thread::yield_now());
                result.push(chunk);
                if !chunk.is_multiple_of(9) || flush(result) {
                    result.push(chunk);
                }
            },
            deliver: &mut |result| {
                if result.contains(&bad_output) {
                    return Err("output");
                }
                delivered.append(result);
                Ok(())
            },
        }
        .run();
        (delivered, result)
    }

    fn twice(chunks: u32) -> Vec<u32> {
        (0..chunks).flat_map(|chunk| [chunk, chunk]).collect()
    }

    const NEVER: u32 = u32::MAX;

    #[test]
    fn results_arrive_in_order_up_to_the_first_error() {
        for threads in [1, 2, 7] {
            assert_eq!(run(threads, NEVER, NEVER, NEVER), (twice(1000), Ok(())));
            assert_eq!(run(threads, 500, 501, NEVER), (twice(500), Err("input")));
            assert_eq!(run(threads, 501, 500, NEVER), (twice(500), Err("output")));
        }
    }

    #[test]
    #[should_panic(expected = "planned")]
    fn a_panic_is_passed_on_and_hangs_nothing() {
        let _ = run(4, NEVER, NEVER, 300);
    }
}
