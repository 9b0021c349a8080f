//! `collect` for code that is not hot. Each use of the standard one is specialised for speed at about 250 bytes, and
//! the page has two hundred of them.

pub trait Sink<T>: Default {
    fn put(&mut self, item: T);
}

impl<T> Sink<T> for Vec<T> {
    #[inline(never)]
    fn put(&mut self, item: T) {
        self.push(item);
    }
}

impl<T: AsRef<str>> Sink<T> for String {
    #[inline(never)]
    fn put(&mut self, text: T) {
        self.push_str(text.as_ref());
    }
}

pub trait Gather: Iterator + Sized {
    fn gather<S: Sink<Self::Item>>(self) -> S {
        let mut sink = S::default();
        self.for_each(|item| sink.put(item));
        sink
    }
}

impl<I: Iterator> Gather for I {}
