# Seeds of the shipped topics. Other languages come from the labelled samples in data/written.
medical: pills, pharmacy, viagra, cialis, medication, prescription, weight loss, diabetes, pain, cbd, erection, supplement
insurance: insurance, loan, mortgage, refinance, debt, lender, interest rate, credit score, 贷款
investment: stock, shares, investor, trading, crypto, forex, profits, dividend, airdrop
phishing: password, verify, suspended, mailbox, sign in, quota, unusual activity, your account, undelivered, parcel, konto, アカウント, 本人確認, 邮箱
sexual: sex, porn, horny, dating, singles, nude, hookup, adult, milf
software: software, microsoft office, adobe, photoshop, antivirus, oem, windows xp
advance-fee: beneficiary, inheritance, next of kin, barrister, late husband, million dollars, donation, consignment, compensation, widow, spende
prize: winner, lottery, prize, gift card, reward, survey, congratulations, you have been selected, gewinn
extortion: webcam, hacked, masturbating, bitcoin wallet, trojan, spyware, all your contacts
invoice: invoice, purchase order, remittance, payment advice, swift copy, quotation, receipt, rechnung, 发票, 請求書
products: replica, rolex, watches, sunglasses, discount, free shipping, gadget, handbags, shop now, sale
cold-pitch: seo, leads, web design, manufacturer, supplier, factory, our services, attendees list, seminar, training course, 培训, 课程, семинар
jobs: job offer, work from home, part time, salary, hiring, vacancy, personal assistant
gambling: casino, poker, free spins, betting, slots, jackpot
other: how are you, did you get, test message, prayer, election, petition
