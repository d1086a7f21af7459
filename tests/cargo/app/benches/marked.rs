fn main() {
    println!("measured in {}", helper::marked(&[7]).1);
}
