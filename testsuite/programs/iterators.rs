// Iterators and closures, which inline deeply.
fn main() {
    let mut lengths: Vec<usize> = std::env::args().map(|word| word.len()).collect();
    lengths.sort();
    println!("{}", lengths.iter().filter(|n| *n % 2 == 0).map(|n| n * n).sum::<usize>());
}
